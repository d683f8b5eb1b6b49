# Databáze knih, the Czech book database, in its layout of 2026.
hosts:
  - base_url: https://www.databazeknih.cz/
    delay: 2s
    language: cs
    embedded: false # It may hold users' reviews, and its people have no addresses.
    tags: 'a.tag[href*="/stitky/"]'
    sources:
      - {pattern: /, revisit: 1d}
      - '/(vydane-knihy|serie|zanry|stitky|nakladatelstvi)/[^/?]+(/strana-\d+)?(\?(lang=\w+&?)?(page=\d+)?)?'
      - '/vyhledavani/knihy\?.*'
    entities:
      book:
        pattern:
          match: '/(?:prehled-knihy|knihy|hodnoceni-knihy|obalka-knihy)/([^/?]*\d)/?(?:\?.*)?'
          rewrite: '/prehled-knihy/\1'
        type: schema:Book
        weight: 3
        fields:
          schema:name: {css: '#bookDetail h1, h1.oddown_zero', without: em, first: true, required: true}
          schema:author:
            css: '#bookDetail .author, h1 + p .author'
            then: &authors
              css: 'a[href*="/autori/"]'
              as: link
              type: schema:Person
              fields:
                schema:name: {regex: '^(.+?)(?: ?\(p\))?$'} # "(p)" marks a pen name.
          schema:datePublished:
            css: '.lora.lineHeightMid::text'
            regex: '\b\d{4}\b'
            first: true
            as: year
          schema:publisher:
            css: '.lora.lineHeightMid a[href*="/nakladatelstvi/"]'
            as: link
            named: true
            type: schema:Organization
          schema:genre: '.lora.lineHeightMid a[href*="/zanry/"]'
          schema:isbn:
            css: 'script[type="application/ld+json"]'
            regex: '(?:"isbn": ?"|(?<=[\dXx]), ?)(\d[\d-]{8,}[\dXx])'
            language: none
          schema:inLanguage:
            css: 'script[type="application/ld+json"]'
            regex: '"inLanguage": ?"([a-z-]+)"'
            first: true
            language: none
          schema:isPartOf:
            css: '.book_detail_serie_info a[href*="/serie/"]'
            regex: '^[^?]+'
            as: link
            named: true
            type: schema:BookSeries
          schema:aggregateRating:
            css: '#bookDetail .rating_container'
            type: schema:AggregateRating
            fields:
              schema:ratingValue: {css: .ratValue, regex: '\d+', as: integer, required: true}
              schema:bestRating: {value: 100, as: integer}
              schema:worstRating: {value: 0, as: integer}
              schema:ratingCount: {css: i, regex: '([\d ]+) hodnocení', as: integer}
        parts:
          # What the page loads when "Více info" is clicked.
          details:
            link:
              css: '#moreBookDetails::attr(bookid)'
              regex: '\d+'
              rewrite: '/book-detail-more-info/\g<0>'
            pattern: '/book-detail-more-info/\d+'
            fields:
              schema:alternateName:
                xpath: '//dt[.="Originální název"]/following-sibling::dd[1]'
                regex: '^(?!\d{4}$)(.+?)(?: ?, \d{4})?$'
                language: none
              schema:dateCreated:
                xpath: '//dt[.="Originální název"]/following-sibling::dd[1]'
                regex: ', (\d{4})$'
                as: year
              schema:numberOfPages: {css: '[itemprop=numberOfPages]', as: integer}
              schema:translator: &contributor
                css: 'a[href*="/prekladatele/"]'
                as: link
                named: true
                type: schema:Person
              schema:illustrator: {<<: *contributor, css: 'a[href*="/ilustratori/"]'}
              schema:isbn:
                xpath: '//dt[.="ISBN"]/following-sibling::dd[1]'
                regex: '\d[\d-]{8,}[\dXx]'
                language: none
          stories:
            link: {css: 'a[href*="/povidky-z-knihy/"]', first: true}
            pattern: '/povidky-z-knihy/[^/?]+'
            fields:
              schema:hasPart:
                css: 'table.new a[href*="/povidky/"]'
                as: link
                named: true
                type: schema:ShortStory
      story:
        pattern: {match: '/povidky/([^/?]*\d)/?(?:\?.*)?', rewrite: '/povidky/\1'}
        type: schema:ShortStory
        fields:
          schema:name: {css: h1, without: em, first: true, required: true}
          schema:author:
            - {css: .author, then: *authors}
            - {xpath: '(//h1/following::a[contains(@href, "/autori/")])[1]', then: *authors}
      # A writer and their pen names have one id under several slugs, and any slug will do.
      author:
        pattern: {match: '/autori/(?:[^/?]*-)?(\d+)/?(?:\?.*)?', rewrite: '/autori/autor-\1'}
        type: schema:Person
        fields:
          schema:name:
            - {css: '#left_less h1', without: em, required: true}
            - {css: h1, without: em, first: true}
          schema:alternateName:
            xpath: '//*[@id="left_less"]//h2[contains(., "pseudonym")]//a'
            regex: '^(.+?)(?: ?\(p\))?$'
          schema:nationality: 'a[href*="nationId="]'
          schema:birthDate:
            - {css: 'script[type="application/ld+json"]', regex: '"birthDate": ?"([\d-]+)', as: date}
            - {css: 'script[type="application/ld+json"]', regex: '"birthDate": ?"(\d{4})', as: year}
            - {xpath: '//a[contains(@href, "nationId=")]/..', regex: ', (\d{3,4})\b', as: year}
          schema:deathDate:
            - {css: 'script[type="application/ld+json"]', regex: '"deathDate": ?"([\d-]+)', as: date}
            - {css: 'script[type="application/ld+json"]', regex: '"deathDate": ?"(\d{4})', as: year}
            - {xpath: '//a[contains(@href, "nationId=")]/..', regex: '\d ?[-–] ?(\d{3,4})\b', as: year}
