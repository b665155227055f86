"""Speed and safety. Nothing here changes the model, so a student may skip it."""
