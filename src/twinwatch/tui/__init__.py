"""`twinwatch browse`: the findings in a terminal, with Textual."""
