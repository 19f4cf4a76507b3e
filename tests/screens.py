"""Reading what a command printed."""


def flat(shown):
    """The words of a screen or a result on one line, so that a test does not depend on where they wrap."""
    return " ".join(str(shown).replace("▌", "").split())
