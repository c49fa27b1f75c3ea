"""Tables of observations and of answers, as CSV files and spreadsheets."""
