# ČSFD, the Czech and Slovak film database, in its layouts of 2025 and 2026.
hosts:
  - base_url: https://www.csfd.cz/
    delay: 2s
    language: cs
    seeds: [/zebricky/filmy/nejlepsi/, /zebricky/serialy/nejlepsi/, /kino/prehled/]
    embedded: false # It may hold users' reviews, and its people have no addresses.
    tags:
      - '.box-tags a[href*="/tag/"]'
      - 'a[href*="/podrobne-vyhledavani/?tag="]'
    sources:
      - {pattern: '/kino/(prehled/|\d+-[^/?]+/)?', revisit: 1d}
      - {pattern: '/zebricky/(?!vlastni-vyber)[a-z/-]*(\?(from|page)=\d+)?', revisit: 30d}
      - {pattern: '/zanry/(\d+-[^/?]+/)?', revisit: 30d}
    entities:
      # Films, series, seasons and episodes share one path. Only the last id in it counts.
      film:
        pattern:
          match: '/film/(?:\d+[^/?]*/)?(\d+)(?:-[^/?]*)?(?:/[a-z][^?]*|/)?(?:\?.*)?'
          rewrite: '/film/\1/prehled/'
        weight: 3
        fields:
          rdf:type:
            - {css: .film-header-name .type, regex: 'seriál|pořad', value: schema:TVSeries}
            - {css: .film-header-name .type, regex: série, value: schema:TVSeason}
            - {css: .film-header-name .type, regex: epizoda, value: schema:TVEpisode}
            - {css: .film-header-name, value: schema:Movie}
          schema:name:
            css: .film-header-name h1
            without: .type
            regex: '^(.+?)(?: \((?:S\d+)?(?:E\d+)?\))?$'
            required: true
          # A flag is a country, so only one with a single language gives the title a language.
          schema:alternateName:
            css: .film-names li
            then:
              - xpath: 'self::*[re:test(img/@title, "^(USA|Velká Británie|Austrálie|Nový Zéland|angl)")]'
                without: span
                language: en
              - {xpath: 'self::*[re:test(img/@title, "^(Česko|česk)")]', without: span, language: cs}
              - {xpath: 'self::*[img/@title="Slovensko"]', without: span, language: sk}
              - {xpath: 'self::*[re:test(img/@title, "Německo|Rakousko")]', without: span, language: de}
              - {xpath: 'self::*[img/@title="Francie"]', without: span, language: fr}
              - {xpath: 'self::*[img/@title="Itálie"]', without: span, language: it}
              - {xpath: 'self::*[re:test(img/@title, "Španělsko|Mexiko|Argentina")]', without: span, language: es}
              - {xpath: 'self::*[img/@title="Polsko"]', without: span, language: pl}
              - {xpath: 'self::*[img/@title="Maďarsko"]', without: span, language: hu}
              - {xpath: 'self::*[img/@title="Dánsko"]', without: span, language: da}
              - {xpath: 'self::*[img/@title="Švédsko"]', without: span, language: sv}
              - {xpath: 'self::*[img/@title="Norsko"]', without: span, language: no}
              - {xpath: ., without: span, language: none}
          schema:datePublished:
            css: .film-info-content .origin
            regex: '\b(?:18|19|20)\d\d\b(?! min)'
            first: true
            as: year
          # Other cuts, and the length of one episode, follow in brackets.
          schema:duration:
            css: .film-info-content .origin::text
            regex: '^(?:[^(]*, ?)?(\d+ h(?: \d+ min)?|\d+ min)\b'
            first: true
            as: duration
          schema:genre: {css: '.film-info-content .genres *::text', split: /}
          schema:countryOfOrigin:
            xpath: '//div[@class="film-info-content"]//div[@class="origin"]/text()[1]'
            split: /
            regex: '^[^,\d(]+'
          schema:director:
            xpath: '//div[has-class("creators")]//h4[starts-with(., "Režie")]/..'
            then: &people {css: 'a[href*="/tvurce/"]', as: link, named: true, type: schema:Person}
          schema:author:
            xpath: '//div[has-class("creators")]//h4[starts-with(., "Scénář")]/..'
            then: *people
          schema:actor:
            xpath: '//div[has-class("creators")]//h4[re:test(., "^(Hrají|Účinkují)")]/..'
            then: *people
          schema:musicBy:
            xpath: '//div[has-class("creators")]//h4[starts-with(., "Hudba")]/..'
            then: *people
          schema:producer:
            xpath: '//div[has-class("creators")]//h4[starts-with(., "Produkce")]/..'
            then: *people
          schema:isBasedOn:
            xpath: '//div[has-class("creators")]//h4[starts-with(., "Předloha")]/..'
            type: schema:CreativeWork
            fields:
              schema:author: *people
          schema:isPartOf:
            css: 'link[rel=canonical]::attr(href)'
            regex: '/film/(\d+)[^/]*/\d'
            rewrite: '/film/\1/prehled/'
            as: link
          schema:hasPart: {css: .film-episodes-list a.film-title-name, as: link, named: true}
          schema:aggregateRating:
            css: .film-rating-average
            first: true
            type: schema:AggregateRating
            fields:
              schema:ratingValue: {regex: '(\d+) ?%', as: integer, required: true}
              schema:bestRating: {value: 100, as: integer}
              schema:worstRating: {value: 0, as: integer}
              schema:ratingCount:
                xpath: '//script[@type="application/ld+json"]'
                regex: '"ratingCount": ?(\d+)'
                first: true
                as: integer
      creator:
        pattern:
          match: '/tvurce/(\d+)(?:-[^/?]*)?(?:/[^?]*)?(?:\?.*)?'
          rewrite: '/tvurce/\1/prehled/'
        type: schema:Person
        weight: 2
        fields:
          schema:name: {css: '.creator-profile h1, .creator-profile-content h1', required: true}
          schema:birthDate:
            - {css: .creator-profile-content p, regex: '^nar\. ?([\d. ]+\d{4})', as: date}
            - {css: .creator-profile-content p, regex: '^nar\. ?[\d. ]*(\d{4})', as: year}
          schema:deathDate:
            - {css: .creator-profile-content p, regex: '\bzem\. ?([\d. ]+\d{4})', as: date}
            - {css: .creator-profile-content p, regex: '\bzem\. ?[\d. ]*(\d{4})', as: year}
          schema:birthPlace:
            xpath: '//div[has-class("creator-profile-content")]//p[starts-with(normalize-space(), "nar.")]'
            then:
              - {css: .info-place, named: true, type: schema:Place}
              - {xpath: 'br[1]/following-sibling::text()[1]', named: true, type: schema:Place}
