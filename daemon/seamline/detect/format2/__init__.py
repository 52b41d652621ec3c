"""Runs profiles of format 2 as they were released. Their heads read columns by position.

Nothing new is fitted in this format, and nothing here may change what such a profile answers.
"""
