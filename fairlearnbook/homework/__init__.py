"""Homework sheets for nbgrader, behind ``fairlearnbook homework``. No name here is public."""
