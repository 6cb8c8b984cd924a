"""What a finding says, as blocks that any viewer can show. Every string in them is plain text."""
