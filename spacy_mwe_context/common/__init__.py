"""What every part uses: errors, hashing, safe writing and progress."""
