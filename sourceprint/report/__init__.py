"""How results are shown: the figures, wording and markup of pages, reports and tables."""
