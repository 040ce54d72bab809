"""Labs for marks: packing a walkthrough for students, and grading what they hand in."""
