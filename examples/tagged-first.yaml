# Tagged pages first. On this photo site only a photo's own page has tags, so those pages are the
# entities, and every other page is fetched only when no photo is waiting.
#
#   artnet crawl examples/tagged-first.yaml --pages 500
#
# Put your site's address and patterns in place of these.
stop_tags: [untitled, uploaded]
hosts:
  - base_url: https://photos.example/
    sources_first: false
    entities:
      photo:
        pattern: '/photos/[^/]+/\d+/?'
        type: schema:Photograph
        fields:
          schema:name: {css: h1}
    sources:
      - pattern: '.*'
