"""Importing people, answers, dictionary items and forms from spreadsheets."""
