"""Writers: the same Steps for a terminal, HTML, Markdown and LaTeX."""
