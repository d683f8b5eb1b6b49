# Fiction: every book, person and publisher here is invented, and so are the ISBNs.
authors:
  1: {name: Růžena Mlhavá, born: 12. 3. 1941, country: Upper Moravonia, pseudonym: R. M. Opar}
  2: {name: Jan Větrník, born: 24. 9. 1902, died: 16. 1. 1977, country: Upper Moravonia}
  3: {name: Bořivoj Šťovíček, born: 30. 6. 1969, country: Upper Moravonia}
  4: {name: Eulalia Inkpenny, country: Valdoria}

books:
  1:
    name: Hodinářova husa
    author: 1
    year: 1987
    isbn: 978-99999-01-01-7
    publisher: Žlutá vrána
    pages: 212
    tags: [clocks, Animals, small town]
    blurb: A comic novel about a town that sets its watches by a goose. Later made into a film.
    # The film site has the first under its English title, and one minute longer.
    films:
      - {name: Hodinářova husa, year: 1994, length: 97 min, country: Valdoria}
      - {name: Hodinářova husa, year: 2021, length: 112 min, country: Valdoria}
  2:
    name: Dráha můr
    author: 1
    year: 2003
    isbn: 978-99999-01-02-4
    publisher: Žlutá vrána
    pages: 348
    tags: [sci-fi, space]
    blurb: A gardener's diary from orbit, in which the insects slowly take command.
  3:
    name: Šest příběhů o dešti
    author: 2
    year: 1931
    publisher: Tiskárna U Tří žab
    pages: 96
    tags: [weather, short stories]
    blurb: Six stories about rain, of which two survive. The rest were left out in it.
  4:
    name: Úředník a velryba
    author: 3
    year: 2011
    isbn: 978-99999-01-03-1
    publisher: Žlutá vrána
    pages: 1 024
    tags: [The Sea, animals, detectives]
    blurb: A clerk is sent to serve a tax demand on a whale.
  5:
    name: A Field Guide to Lost Umbrellas
    author: 4
    year: 1999
    isbn: 978-99999-01-04-8
    tags: [Weather, trams]
    blurb: Forty species, with their habitats and the trams on which they nest.
  6:
    name: The Almanac of Wrong Turnings
    collective: The Marsh Lane Walking Society
    year: 2020
    pages: 160
    tags: [maps, Small Towns]
    blurb: Fifty-two walks, none of which arrives.

stories:
  1: {name: Mrholení, author: 2, year: 1929, book: 3, blurb: It very nearly rains.}
  2: {name: Průtrž, author: 2, year: 1930, book: 3, blurb: It rains.}

copies:
  - {number: 87/12, book: 1, state: jako nová, price: 180 Kč}
  - {number: 87/13, book: 1, state: bez obálky, price: '95,50 Kč'}
  - {number: 03/07, book: 2, state: od molů, price: 60 Kč}
  - {number: 31/01, book: 3, state: promočená, price: 1 250 Kč}
  - {number: 58/44, book: 4, state: s podpisem, price: 420 Kč}
