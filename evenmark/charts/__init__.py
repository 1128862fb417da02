"""Small SVG charts, drawn by Django's templates and coloured by static/evenmark/charts.css.

Show any chart with `{% include chart.template %}`. Positions are percentages, so a chart fills
its column while its text keeps the page's size, font and theme.
"""
