"""Whole papers: JATS, TEI, Word and saved web pages."""
