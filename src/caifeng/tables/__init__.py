"""Site lists in; spreadsheets and other files out."""
