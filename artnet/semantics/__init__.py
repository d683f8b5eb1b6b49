"""WordNet, similarity, ontologies and topics."""
