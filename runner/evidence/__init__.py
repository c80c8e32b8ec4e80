"""What a run leaves behind: trace, pictures, goldens, report and JUnit."""
