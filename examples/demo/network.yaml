# The demo's two fictional sites. `python -m examples.demo --serve` serves them.
topic: film (movie)

hosts:
  - base_url: http://127.0.0.1:8461/
    delay: 0.02s                      # A real site gets a second or more.
    language: en
    seeds: [/, /api/screenings]
    sources:
      - {pattern: '/films(\?page=\d+)?', revisit: 1d}
      - {pattern: '/private/.*'}      # robots.txt forbids these, so none is fetched.
      - pattern: /api/screenings      # JSON, paged by a cursor.
        next: {json: next, parameter: after}
        records:
          screening:
            each: {json: items}
            id: {json: id, template: 'urn:example:screening:{}'}
            type: schema:ScreeningEvent
            fields:
              schema:name: {json: title}
              schema:startDate: {json: start, as: datetime}
              schema:remainingAttendeeCapacity: {json: seats}
              schema:workPresented: {json: film, template: '/film/{}', as: link}
    entities:
      film:
        pattern: '/film/[^/]+'
        type: schema:Movie
        weight: 3
        fields:                       # The plot and the rating come from the page's JSON-LD.
          schema:name: {css: h1, required: true}
          schema:alternateName: {css: .other-title, language: cs}
          schema:datePublished: {css: .year, regex: '\((.+)\)', as: year}
          schema:duration: {xpath: '//dt[.="Length"]/following-sibling::dd[1]', as: duration}
          schema:countryOfOrigin: {xpath: '//dt[.="Country"]/following-sibling::dd[1]'}
          schema:genre: {css: .genres, split: /}
          schema:director: {css: .directors a, as: link}
          schema:author: {css: .writers a, as: link}
          schema:musicBy: {css: .music a, as: link}
          schema:actor: {css: .cast a, as: link}
      person:
        pattern: '/person/[^/]+'
        type: schema:Person
        fields:
          schema:name: {css: h1, required: true}
          schema:birthDate: {css: .born, as: date}
          schema:deathDate: {css: .died, as: date}
          schema:nationality: {css: .country}

  - base_url: http://127.0.0.1:8462/
    delay: 0.02s
    language: cs
    charset: windows-1250             # The pages declare none.
    seeds: [/, /shop.php]
    sources:
      - {pattern: '/index\.php(\?page=\d+)?', revisit: 1d}
      - pattern: '/shop\.php'         # A listing of things that have no page of their own.
        next: a.more
        records:
          copy:
            each: .copy
            id: {attr: data-no, template: 'urn:example:copy:{}'}
            type: schema:Offer
            fields:
              schema:itemOffered: {css: a, as: link}
              schema:description: .state
              schema:price: {css: .price, as: money, filled: 0.9}
    entities:
      book:
        pattern: '/book\.php\?id=\d+'
        type: schema:Book
        fields:                       # The author, ISBN and publisher come from microdata.
          schema:name: {css: h1, required: true}
          schema:datePublished: {css: .year, as: year}
          schema:numberOfPages: {css: .pages, as: integer}
        records:
          adaptation:                 # No link and no identifier: `match` finds it by likeness.
            each: p.film
            type: schema:Movie
            fields:
              schema:name: i
              schema:datePublished: {css: b, as: year}
              schema:duration: {css: tt, as: duration}
              schema:countryOfOrigin: u
      story:
        pattern: '/story\.php\?id=\d+'
        type: schema:ShortStory
        fields:
          schema:name: {css: h1, required: true}
          schema:datePublished: {css: .year, as: year}
      author:
        pattern: '/author\.php\?id=\d+'
        type: schema:Person
        fields:
          schema:name: {css: h1, required: true}
          schema:alternateName: {css: .pseudonym}
          schema:birthDate: {css: .born, as: date}
          schema:deathDate: {css: .died, as: date}
          schema:nationality: {css: .country}

match: [schema:Movie]

mapping:
  schema:Movie: wn:movie-noun-1
  schema:Book: wn:book-noun-1
