"""What a service is and holds, and the answers that follow from that."""
