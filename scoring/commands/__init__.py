"""`evenmark score`, which works on files and needs neither a database nor a site."""
