"""From tokens to items, finding entries among them, and choosing among matches."""
