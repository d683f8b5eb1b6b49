# English Wikipedia's films, series, books and their makers, from each article's first infobox.
# Rows are found by their labels, which have outlasted every redesign.
hosts:
  - base_url: https://en.wikipedia.org/
    language: en
    seeds: [/wiki/Lists_of_films, /wiki/Lists_of_books]
    embedded: false # It describes the article, not its subject.
    tags: '#mw-normal-catlinks li a'
    sources:
      # The titles of works are in italics.
      - pattern: '/wiki/Lists?_of_[^?]*(films|novels|books)[^?]*'
        follow: '#mw-content-text i > a, #mw-content-text a[href*="List"]'
    entities:
      article:
        pattern: '/wiki/(?!Main_Page|Lists?_of_|(?:Special|File|Category|Help|Portal|Template|Wikipedia|Talk|User|Draft|Module|MediaWiki|\w+_talk)(?::|%3A))[^?]+'
        # From a work to its makers and from a maker to their works, not all over the encyclopedia.
        follow:
          all:
            - xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*((Directed|Written|Screenplay|Story|Created|Music|Preceded|Followed)\sby|Starring|Based\son|Author|Composer)")]/td//a[not(ancestor::sup)]'
            - xpath: '(//table[contains(@class, "infobox")])[1][.//th[normalize-space()="Born"]]/ancestor::*[last()]//i/a[not(ancestor::cite)]'
        fields:
          rdf:type:
            - xpath: &infobox '(//table[contains(@class, "infobox")])[1]'
              required: true
              then:
                - {css: th, regex: '^(Born|Birth name|Died)$', value: schema:Person}
                - {css: th, regex: '^Episode nos?\.', value: schema:TVEpisode}
                - {css: th, regex: '^(No\.|Number) of (episodes|seasons|series)', value: schema:TVSeries}
                - {css: th, regex: '^(Directed by|Starring)$', value: schema:Movie}
                - {css: th, regex: '^(Original (channel|network|run)|Created by)$', value: schema:TVSeries}
                - {css: '.infobox-subheader, .infobox-header', regex: '^Short story', value: schema:ShortStory}
                - {css: th, regex: '^(Authors?|Author\(s\)|Published|Publication date|ISBN)$', value: schema:Book}
            - {css: &categories '#mw-normal-catlinks li', regex: '^(Living people|\d+s? (births|deaths))$', value: schema:Person}
            - {css: *categories, regex: '^\d{4}s? (\w+ )*films$', value: schema:Movie}
            - {css: *categories, regex: '^\d{4} (\w+ )*short stories$', value: schema:ShortStory}
            - {css: *categories, regex: '^\d{4} ([\w-]+ )*(novels|books)$', value: schema:Book}
          # Brackets at a title's end tell articles apart, unless the infobox's heading has them too.
          schema:name:
            - xpath: '//h1[@id="firstHeading"][. = //table[contains(@class, "infobox")]//*[self::caption or contains(@class, "summary")]]'
            - {css: 'h1#firstHeading', regex: '^(.+?)(?: \([^()]*\))?$'}
            - xpath: *infobox
              then:
                - {css: 'caption .fn, tr:first-child .fn', without: &asides 'sup, .noprint, .mw-editsection, [style*="display:none"]', split: '\n', first: true}
                - {css: 'caption, .infobox-above, th[colspan]', without: *asides, split: '\n', first: true}
            - {xpath: '(//p/b | //p/i/b)[1]'}
          schema:alternateName:
            all:
              - xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*(Also\sknown\sas|Pen\sname|Other\snames|Birth\sname)")]/td'
                without: *asides
                split: ['\n', ', ']
                regex: &label '^["''“]?(?!Jr\b|Sr\b)(\w[^():\[\]]*?)["''”]?(?: ?[(\[].*)?$'
              - xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Original\stitle")]/td'
                without: *asides
                split: '\n'
                language: none
              - xpath: '(//table[contains(@class, "infobox")])[1]//tr[normalize-space(th)="Born"]//*[@class="nickname"]'
                without: *asides
              # The infobox's own heading, where it is not the article's title.
              - xpath: '(//table[contains(@class, "infobox")])[1][//h1]/descendant::*[self::caption or @class="fn" or contains(@class, "summary")][1][not(starts-with(concat(normalize-space(//h1[@id="firstHeading"]), " ("), concat(normalize-space(), " (")))]'
                without: *asides
                split: '\n'
                first: true
          schema:director:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Directed\sby")]/td'
            # A credit is a link where the person has an article, and else only a name.
            then: &people
              all:
                - xpath: &linked './/a[not(ancestor::sup | ancestor::small | ancestor::i)][not(re:test(@href, "redlink|^#|/(File|Help|List_of)"))][re:test(., "^[^a-z]")][not(re:test(preceding-sibling::text()[1], "\([^)]*$"))]'
                  as: link
                  named: true
                  type: schema:Person
                - xpath: .
                  without: &unlinked 'a:not([href*=redlink]), sup, small, i, b'
                  split: ['\n', ', ', ' and ', ' & ']
                  regex: '^(?!Jr\b|Sr\b|See |Various|Unknown)([^\W\d_a-z][^():\[\]]*?)(?: ?[(\[].*)?$'
                  named: true
                  type: schema:Person
          schema:author:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*(Author|(Written|Screenplay|Story|Teleplay)\sby)")]/td'
            then: *people
          schema:creator:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Created\sby")]/td'
            then: *people
          schema:actor:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*(Starring|Voices\sof)")]/td'
            then: *people
          schema:musicBy:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*(Music\sby|Composer)")]/td'
            then: *people
          schema:isBasedOn:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Based\son")]/td//i/a[not(contains(@href, "redlink"))]'
            as: link
            named: true
          # The first release. A range that names its year only at its end gives just that year.
          schema:datePublished:
            xpath: '((//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*(Release(d|\sdate.*)?|Original\s(release|run|airing|air\sdate)|Published|Publication\sdate)\s*$")]/td)[1]'
            then:
              - {xpath: ., without: *asides, regex: '^[^–—]*?\d{4}(?:-\d\d-\d\d)?', as: date}
              - {xpath: ., without: *asides, as: year}
          schema:duration:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Running\stime")]/td'
            without: *asides
            split: ['\n', '(', ';', /]
            first: true
            as: duration
          schema:genre:
            xpath: '(//table[contains(@class, "infobox")])[1][not(.//th[normalize-space()="Born"])]//tr[re:test(th, "^\s*Genre")]/td'
            then: &labels {xpath: ., without: *asides, split: ['\n', ',', /, ;], regex: *label}
          schema:countryOfOrigin:
            xpath: '(//table[contains(@class, "infobox")])[1][not(.//th[normalize-space()="Born"])]//tr[re:test(th, "^\s*(Countr(y|ies)|Publication\splace)")]/td'
            then: *labels
          schema:inLanguage:
            xpath: '(//table[contains(@class, "infobox")])[1][not(.//th[normalize-space()="Born"])]//tr[re:test(th, "^\s*(Language|Original\slanguage)")]/td'
            then: *labels
          schema:publisher:
            - xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Publisher")]/td'
              then:
                all:
                  - {xpath: *linked, as: link, named: true, type: schema:Organization}
                  - xpath: .
                    without: *unlinked
                    split: '\n'
                    regex: '^([^\W\d_a-z][^():\[\]]*?)(?: ?[(\[].*)?$'
                    named: true
                    type: schema:Organization
            # As in "Published: 1954 (Allen & Unwin)".
            - xpath: '(//table[contains(@class, "infobox")])[1]//tr[normalize-space(th)="Published"]/td//a[not(ancestor::sup | ancestor::i)][not(contains(@href, "redlink"))][re:test(., "^(?!U\.?[KS]|United |Hard|Paperback)[A-Z]\D+$")]'
              as: link
              named: true
              type: schema:Organization
          schema:numberOfPages:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Pages")]/td'
            without: *asides
            regex: '\d+(?:,\d{3})?'
            first: true
            as: integer
          schema:isbn:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*ISBN")]/td'
            without: *asides
            regex: '\d[\d-]{8,}[\dX]'
            language: none
          schema:isPartOf:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*Series\s*$")]/td'
            then: {xpath: './/a[not(ancestor::sup)][not(contains(@href, "redlink"))]', as: link, named: true}
          schema:birthDate:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[normalize-space(th)="Born"]/td'
            then: &life
              - {css: '.bday, .dday', first: true, as: date}
              - {xpath: ., without: *asides, split: '\n', first: true, as: date}
              - {xpath: ., without: *asides, as: year}
          schema:deathDate:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[normalize-space(th)="Died"]/td'
            then: *life
          schema:birthPlace:
            xpath: *infobox
            then: {css: .birthplace, without: *asides, named: true, type: schema:Place}
          schema:nationality:
            xpath: '(//table[contains(@class, "infobox")])[1]//tr[re:test(th, "^\s*(Nationality|Citizenship)")]/td'
            then: *labels
          # Articles also link to other people's and other films' IMDb pages, so the text must fit.
          schema:sameAs:
            all:
              - css: '#t-wikibase a::attr(href)'
                regex: 'Q\d+$'
                rewrite: 'http://www.wikidata.org/entity/\g<0>'
                as: link
              - xpath: '//ul/li/a[contains(@href, "imdb.com/name/")][. = //table[contains(@class, "infobox")]//*[@class="fn"]]/@href'
                regex: '/(nm\d+)/?$'
                rewrite: 'https://www.imdb.com/name/\1/'
                first: true
                as: link
              - xpath: '(//table[contains(@class, "infobox")])[1][.//th[re:test(., "^\s*(Directed\sby|Starring)")]]/following::ul/li/a[contains(@href, "imdb.com/title/")][. = //table[contains(@class, "infobox")]//th[contains(@class, "summary")]]/@href'
                regex: '/(tt\d+)/?$'
                rewrite: 'https://www.imdb.com/title/\1/'
                first: true
                as: link
