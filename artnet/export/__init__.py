"""The graph on its way out: RDF dumps, patches, spreadsheets and triple stores."""
