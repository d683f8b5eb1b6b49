# The Internet Speculative Fiction Database. Its pages say "<b>Label:</b> value" in their first box.
hosts:
  - base_url: https://www.isfdb.org/
    delay: 2s
    language: en
    charset: iso-8859-1
    seeds: [/cgi-bin/index.cgi]
    embedded: false
    tags:
      - '.ContentBox > a[href*="/tag.cgi?"]'
      - xpath: '//li[b="Author Tags:"]/a[re:test(@href, "/tag(_author)?\.cgi")]'
    sources:
      - {pattern: '/cgi-bin/(index|fc)\.cgi', revisit: 1d}
      - '/cgi-bin/(pe|pubseries)\.cgi\?\d+'
    entities:
      # A work, in whatever edition.
      title:
        pattern: {match: '/cgi-bin/title\.cgi\?(\d+)(?:\+.*)?', rewrite: '/cgi-bin/title.cgi?\1'}
        weight: 2
        fields:
          rdf:type:
            xpath: '(//div[@class="ContentBox"])[1][b="Title:"]'
            then:
              - xpath: 'b[.="Type:"]/following-sibling::text()[1]'
                regex: 'NOVEL|COLLECTION|ANTHOLOGY|OMNIBUS|NONFICTION|CHAPBOOK'
                value: schema:Book
              - xpath: 'b[.="Type:"]/following-sibling::text()[1]'
                regex: SHORTFICTION
                value: schema:ShortStory
              - value: schema:CreativeWork
          schema:name:
            xpath: '//b[.="Title:"]/following-sibling::node()[normalize-space()][1]'
            without: 'sup, .tooltiptext'
            first: true
            required: true
          schema:alternateName:
            xpath: '//table[@class="variantscolumn"]//tr[td][not(re:test(td[last()], "\((Part|Complete) "))]'
            then:
              - {xpath: 'self::*[count(td)=2]/td[2]//a[contains(@href, "title.cgi")]'}
              - {xpath: 'td[2][normalize-space()="German"]/../td[3]//a[contains(@href, "title.cgi")]', language: de}
              - {xpath: 'td[2][normalize-space()="French"]/../td[3]//a[contains(@href, "title.cgi")]', language: fr}
              - {xpath: 'td[2][normalize-space()="Italian"]/../td[3]//a[contains(@href, "title.cgi")]', language: it}
              - {xpath: 'td[2][normalize-space()="Spanish"]/../td[3]//a[contains(@href, "title.cgi")]', language: es}
              - {xpath: 'td[2][normalize-space()="Dutch"]/../td[3]//a[contains(@href, "title.cgi")]', language: nl}
              - {xpath: 'td[2][normalize-space()="Czech"]/../td[3]//a[contains(@href, "title.cgi")]', language: cs}
              - {xpath: 'td[3]//a[contains(@href, "title.cgi")]', language: none}
          schema:author: &authors
            xpath: '(//div[@class="ContentBox"])[1]//*[preceding-sibling::b[1][re:test(., "^Authors?:")]]'
            then: &people {css: 'a[href*="/ea.cgi?"]', as: link, named: true, type: schema:Person}
          schema:editor: &editors
            xpath: '(//div[@class="ContentBox"])[1]//*[preceding-sibling::b[1][re:test(., "^Editors?:")]]'
            then: *people
          # An unknown month or day is 00, and an unknown year is 0000, 8888 or 9999.
          schema:datePublished: &published
            xpath: '(//div[@class="ContentBox"])[1]//b[.="Date:"]'
            then:
              - {xpath: 'following-sibling::text()[1]', regex: '\b[12]\d{3}-\d\d-\d\d', as: date}
              - {xpath: 'following-sibling::text()[1]', regex: '\b([12]\d{3})-', as: year}
          schema:inLanguage: {xpath: '//div[@class="ContentBox"]/b[.="Language:"]/following-sibling::text()[1]'}
          schema:isPartOf:
            xpath: '//div[@class="ContentBox"]/*[preceding-sibling::b[1][.="Series:"]]'
            then: {css: 'a[href*="/pe.cgi?"]', as: link, named: true, type: schema:BookSeries}
          schema:sameAs: &elsewhere
            xpath: '(//div[@class="ContentBox"])[1]//a[preceding-sibling::b[1][.="Webpages:"]]'
            regex: '^https?://(?:\w+\.wikipedia\.org/wiki|(?:www\.)?wikidata\.org)/[^#]+$'
            as: link
      # One edition.
      publication:
        pattern: {match: '/cgi-bin/pl\.cgi\?(\d+)(?:\+.*)?', rewrite: '/cgi-bin/pl.cgi?\1'}
        fields:
          rdf:type:
            - {xpath: '//li[b="Type:"]', regex: 'MAGAZINE|FANZINE', value: schema:PublicationIssue}
            - {xpath: '//li[b="Publication:"]', value: schema:Book}
          schema:name: {xpath: '//li[b="Publication:"]', without: 'b, sup, .tooltiptext, .recordID', required: true}
          schema:author: *authors
          schema:editor: *editors
          schema:datePublished: *published
          schema:isbn: {xpath: '//li[b="ISBN:"]', regex: '\d[\d-]{8,}[\dX]', language: none}
          schema:publisher:
            xpath: '//li[b="Publisher:"]//a[contains(@href, "publisher.cgi")]'
            as: link
            named: true
            type: schema:Organization
          # In "xii+257+[3]", 257 pages are numbered.
          schema:numberOfPages:
            - {xpath: '//li[b="Pages:"]', regex: '(?<![\[\d])\d+', first: true, as: integer}
            - {xpath: '//li[b="Pages:"]', regex: '\d+', first: true, as: integer}
          schema:isPartOf:
            xpath: '//li[b="Pub. Series:"]//a[contains(@href, "pubseries.cgi")]'
            as: link
            named: true
            type: schema:BookSeries
          schema:exampleOfWork:
            - xpath: '//span[@class="containertitle"]/following-sibling::*[1]'
              then: &titles {css: 'a[href*="/title.cgi?"]', first: true, as: link, named: true}
            - {xpath: '//div[starts-with(h2, "Contents")]/ul/li[contains(., "• novel by")]', then: *titles}
          schema:hasPart:
            xpath: '//div[starts-with(h2, "Contents")]/ul/li[re:test(., "• (short story|novelette|novella|short fiction) by")]'
            then: {<<: *titles, type: schema:ShortStory}
      author:
        pattern: {match: '/cgi-bin/(?:ea|ae|ch)\.cgi\?(\d+)(?:\+.*)?', rewrite: '/cgi-bin/ea.cgi?\1'}
        type: schema:Person
        fields:
          schema:name:
            xpath: '//li[b="Author:"]'
            without: 'b, sup, .tooltiptext, .recordID'
            first: true
            required: true
          schema:alternateName:
            all:
              - xpath: '//li[b="Used These Alternate Names:"]//a[contains(@href, "ea.cgi")]'
              - xpath: '//li[b="Legal Name:"]'
                without: 'b, sup, .tooltiptext'
                regex: '^([^,]+), ([^,]+)'
                rewrite: '\2 \1'
          schema:birthDate:
            - {xpath: '//li[b="Birthdate:"]', as: date}
            - {xpath: '//li[b="Birthdate:"]', as: year}
          schema:deathDate:
            - {xpath: '//li[b="Deathdate:"]', as: date}
            - {xpath: '//li[b="Deathdate:"]', as: year}
          schema:birthPlace: {xpath: '//li[b="Birthplace:"]', without: b, named: true, type: schema:Place}
          schema:knowsLanguage: {xpath: '//li[b="Language:"]', without: b}
          schema:sameAs:
            all:
              - *elsewhere
              # A pen name is its writer, unless several shared it.
              - {xpath: '//li[b="Used As Alternate Name By:"][count(.//a)=1]', then: *people}
