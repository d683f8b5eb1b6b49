# Fiction: every film, person and country here is invented.
people:
  mira-thistledown: {name: Mira Thistledown, born: "April 12, 1961", country: Valdoria}
  tobias-quillfeather: {name: Tobias Quillfeather, born: 3 November 1958, country: Valdoria}
  odile-marchpane: {name: Odile Marchpane, born: 1970-07-30, country: Norrowmark}
  hollis-nettlebed: {name: Hollis Nettlebed}
  pell-oakenshade: {name: Pell Oakenshade, born: 9 January 1983, country: Norrowmark}
  juniper-voss-lark: {name: Juniper Voss-Lark, born: 21 June 1988, country: Valdoria}
  # The book site has another Jan Větrník, born in 1902.
  jan-vetrnik: {name: Jan Větrník, born: 17 May 1975, country: Upper Moravonia}
  # The book site has this same woman.
  ruzena-mlhava: {name: Růžena Mlhavá, born: "March 12, 1941", country: Upper Moravonia}
  ingrid-snowberry:
    {name: Ingrid Snowberry, born: 2 February 1950, died: 8 October 2019, country: Norrowmark}
  casimir-foxglove: {name: Casimir Foxglove, born: 28 August 1966, country: Valdoria}
  wren-applewhistle: {name: Wren Applewhistle, born: 5 December 1955, country: Valdoria}

films:
  - slug: 1-the-clockmakers-goose
    name: The Clockmaker's Goose
    other: [Hodinářova husa]
    year: 1994
    length: 98 min
    country: Valdoria
    genres: [Comedy, Family]
    directors: [ingrid-snowberry]
    writers: [ruzena-mlhava]
    music: [wren-applewhistle]
    cast: [mira-thistledown, tobias-quillfeather, hollis-nettlebed]
    tags: [Clocks, small town, animals]
    rating: [4.2, 311]
    book: {name: Hodinářova husa, isbn: 99999-01-01-8}
    plot: A goose swallows the mainspring of the town clock, and from then on the town keeps
      the goose's hours. The film made a star of its leading actress.
  - slug: 2-salt-and-semaphore
    name: Salt & Semaphore
    year: 1994
    length: 1 h 44 min
    country: Valdoria
    genres: [Comedy, Romance]
    directors: [casimir-foxglove]
    cast: [mira-thistledown, odile-marchpane]
    tags: [lighthouses, the sea, Small-Town]
    rating: [3.8, 120]
    plot: Two lighthouse keepers court across a bay by flag, and the fishing fleet obeys every
      word. A comedy shot in one summer with a single camera.
  - slug: 3-the-long-thaw
    name: The Long Thaw
    year: 2001
    length: 2 h 22 min
    country: Norrowmark
    genres: [Drama]
    directors: [ingrid-snowberry]
    music: [wren-applewhistle]
    cast: [mira-thistledown, tobias-quillfeather, pell-oakenshade]
    tags: [winter, small towns, family secrets]
    rating: [4.6, 540]
    plot: As a glacier draws back, it returns everything that a village has thrown into it.
      The director's longest movie, and her slowest.
  - slug: 4-orbit-of-moths
    name: Orbit of Moths
    other: [Dráha můr]
    year: 2009
    length: 117 min
    country: Upper Moravonia
    genres: [Science fiction, Drama]
    directors: [ingrid-snowberry]
    writers: [ruzena-mlhava]
    cast: [jan-vetrnik, odile-marchpane, ruzena-mlhava]
    tags: [Sci-Fi, space, animals]
    book: {name: Dráha můr, isbn: 99999-01-02-6}
    json_ld: trailing comma
    plot: The crew of a space station finds that the moths in its greenhouse steer better than
      its computer. The novelist wrote the screenplay and plays the gardener.
  - slug: 5-nobody-ordered-fog
    name: Nobody Ordered "Fog"
    year: 1994
    length: 86 min
    country: Norrowmark
    genres: [Comedy, Mystery]
    directors: [casimir-foxglove]
    cast: [tobias-quillfeather, casimir-foxglove, hollis-nettlebed]
    tags: [detectives, Lighthouse, the sea]
    json_ld: cut off
    plot: A crate of fog is delivered to the wrong harbour, and a customs officer must find the
      sender before it leaks. The director acts in his own picture.
  - slug: 6-the-ninth-tram
    name: The Ninth Tram
    year: 2015
    length: PT1H51M
    country: Upper Moravonia
    genres: [Mystery, Thriller]
    directors: [casimir-foxglove]
    music: [wren-applewhistle]
    cast: [jan-vetrnik, juniper-voss-lark, pell-oakenshade]
    tags: [Detective, trams, winter]
    rating: [4.0, 87]
    plot: The city owns eight trams. Every night a ticket inspector counts nine. The film was
      shot in black and white.
  - slug: 7-a-minor-planet
    name: A Minor Planet
    year: 1998
    length: 91 min
    country: Valdoria
    genres: [Comedy, Science fiction]
    directors: [ingrid-snowberry, casimir-foxglove]
    cast: [odile-marchpane, tobias-quillfeather]
    tags: [sci fi, Space, clock]
    plot: An astronomer inherits an asteroid, along with its tenants. Two directors made one
      half of the movie each, and the cinema showed them in either order.
  - slug: 8-untitled-heron-project
    name: Untitled Heron Project
    year: n/a
    genres: [Documentary]
    directors: [casimir-foxglove]
    cast: [juniper-voss-lark]
    tags: [animal, scifi]
    plot: A documentary film, still in production. The heron has not yet moved.

screenings:
  - {id: 101, film: 1-the-clockmakers-goose, title: Goose for <12s, start: '2031-05-02T15:00:00Z', seats: 80}
  - {id: 102, film: 3-the-long-thaw, title: Thaw with a talk, start: '2031-05-02T19:30:00Z', seats: 12}
  - {id: 103, film: 4-orbit-of-moths, title: Moths at midnight, start: '2031-05-03T23:59:00Z', seats: 0}
  - {id: 104, film: 1-the-clockmakers-goose, title: Sunday matinee, start: '2031-05-04T11:00:00Z', seats: 45}
