"""Files of students' answers: plain tables, and Moodle's and Canvas's quiz reports."""
