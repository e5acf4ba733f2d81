"""What keeps a spawned panel laid out, painted and pickable. Widgets see none of it."""
