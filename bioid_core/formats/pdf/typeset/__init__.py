"""How a PDF's pages are set, whatever their words mean.

Each step has a module: `glyphs` with `fonts` and `symbols`, then `lines`, `pages`, `furniture`
and `blocks`. `layout` holds the result.
"""
