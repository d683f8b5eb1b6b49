# A bookmarking site. Each page lists many links, and the tags beside a link belong to the page
# that it leads to. Those pages are not fetched.
#
#   artnet crawl examples/bookmarks.yaml
#   artnet tags
#
# Put your site's address, patterns and selectors in place of these.
stop_tags: [toread, imported]
hosts:
  - base_url: https://bookmarks.example/
    seeds: [/recent]
    sources:
      - pattern: '/recent(\?page=\d+)?'
        revisit: 1d
        bookmarks:
          each: {css: .bookmark}
          link: {css: a.title}
          tags: {css: a.tag}
