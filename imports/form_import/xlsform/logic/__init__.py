"""Calculations, conditions and constraints, from XPath into the formulas of a form."""
