"""What the `lssvm-teach` command calls: working folders, grading and the nbgrader export."""
