"""Still charts of any trace, as plain plotly figures."""
