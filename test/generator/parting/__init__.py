"""Programs whose units are parted into device-linked libraries."""
