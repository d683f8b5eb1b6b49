from datetime import date
from decimal import Decimal

import pyoxigraph
import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from babel.units import format_unit
from hypothesis import given, settings
from hypothesis import strategies as st

from artnet.errors import RefusedError
from artnet.extraction.values import convert
from artnet.extraction.values.languages import WIDESPREAD
from artnet.network.rules import VALUE_TYPES

LANGUAGES = (*WIDESPREAD, "en-GB", "en-IN", "pt-PT", "de-CH", "no", "bg", "sr", "lt", "lv", "et")
LANGUAGES += ("ca", "he", "hi", "ar", "vi")


def outcome(text, value_type, language):
    try:
        return convert(text, value_type, language).text
    except RefusedError as error:
        return error.reason


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("12. 3. 1941", None, "1941-03-12"),
        ("12. 3. 1941", "en", "1941-03-12"),
        ("March 12, 1941", None, "1941-03-12"),
        ("March 12, 1941", "cs", "1941-03-12"),
        ("12 března 1941", None, "1941-03-12"),
        ("12 března 1941", "cs", "1941-03-12"),
        ("12 března 1941", "en", "1941-03-12"),
        ("nar. 12.03.1941 (83 let)", "cs", "1941-03-12"),
        ("Wednesday, the 12th of March, 1941", "en", "1941-03-12"),
        ("Sept. 3rd 1941", "en", "1941-09-03"),
        ("12-Mar-1941", None, "1941-03-12"),
        ("1er août 1941", "fr", "1941-08-01"),
        ("1º de março de 1941", "pt", "1941-03-01"),
        ("12 марта 1941 г.", None, "1941-03-12"),
        ("12. III. 1941", "cs", "1941-03-12"),
        ("１９４１年３月１２日", None, "1941-03-12"),
        ("1941-03-12T23:00:00-05:00", None, "1941-03-12"),
        ("19410312", None, "1941-03-12"),
        ("12 March 1941 – 2001-05-06", "en", "1941-03-12"),
        ("12–14 March 1941", "en", "1941-03-12"),
        ("22 September – 5 December 2004", "en", "incomplete date"),
        ("03/04/1941", None, "ambiguous date"),
        ("03/04/1941", "en", "ambiguous date"),
        ("03/04/1941", "en-us", "1941-03-04"),
        ("03/04/1941", "en-gb", "1941-04-03"),
        ("03/04/1941", "fr", "1941-04-03"),
        ("04/04/1941", None, "1941-04-04"),
        ("13/04/1941", None, "1941-04-13"),
        ("04/13/1941", None, "1941-04-13"),
        ("12.3.41", "cs", "ambiguous date"),
        ("5 listopada 1941", "pl", "1941-11-05"),
        ("5. listopada 1941", "hr", "1941-10-05"),
        ("5 listopada 1941", None, "ambiguous date"),
        ("12 Marks 1941", "en", "incomplete date"),
        ("March 1941", "en", "incomplete date"),
        ("31. 2. 1941", "cs", "not a date"),
        ("1986-10-00", None, "not a date"),
        ("yesterday", "en", "not a date"),
        ("12 to 14 March 1941", "en", "1941-03-12"),
        ("March 12 to 14, 1941", "en", "1941-03-12"),
        ("del 12 al 14 de marzo de 1941", "es", "1941-03-12"),
        ("12. bis 14. März 1941", "de", "1941-03-12"),
        ("12.–14. 3. 1941", "cs", "1941-03-12"),
        ("12.-14. března 1941", "cs", "1941-03-12"),
        ("12 March to 14 April 1941", "en", "incomplete date"),
        ("12 or 13 March 1941", "en", "ambiguous date"),
        ("12/13 March 1941", "en", "ambiguous date"),
        ("1.º de marzo de 1941", "es", "1941-03-01"),
        ("1° marzo 1941", "it", "1941-03-01"),
        ("den 12:e mars 1941", "sv", "1941-03-12"),
        ("12 มีนาคม 2567", "th", "2024-03-12"),
        ("12 มีนาคม 2024", "th", "2024-03-12"),
        ("۱۴۰۲/۰۳/۱۲", "fa", "date of another calendar"),
    ],
)
def test_dates(text, language, expected):
    assert outcome(text, "date", language) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_dates_numbers_and_durations_as_each_language_writes_them(language):
    locale = language.replace("-", "_")
    for month in range(1, 13):
        day = date(1941, month, 7)
        for form in ("medium", "long", "full"):
            text = format_date(day, form, locale=locale)
            assert outcome(text, "date", language) == day.isoformat(), text
    for number in ("1234567.5", "-0.25", "12345", "1.234"):
        text = format_decimal(Decimal(number), locale=locale)
        assert outcome(text, "decimal", language) == number, text
    for length in ("long", "short"):
        hours = format_unit(3, "duration-hour", length, locale=locale)
        text = f"{hours} {format_unit(22, 'duration-minute', length, locale=locale)}"
        assert outcome(text, "duration", language) == "PT3H22M", text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1941-03-12T08:30:00Z", "1941-03-12T08:30:00Z"),
        ("1941-03-12T08:30:00.500+00:00", "1941-03-12T08:30:00.5Z"),
        ("1941-03-12T08:30-05:00", "1941-03-12T08:30:00-05:00"),
        ("19410312T083005Z", "1941-03-12T08:30:05Z"),
        ("Wed, 12 Mar 1941 08:30:05 +0130", "1941-03-12T08:30:05+01:30"),
        ("March 12, 1941 at 12:05 a.m. EST", "1941-03-12T00:05:00-05:00"),
        ("2 pm, March 12, 1941", "1941-03-12T14:00:00"),
        ("12. 3. 1941 v 8:30-11:30", "1941-03-12T08:30:00"),
        ("12.3.1941 klo 8.30", "1941-03-12T08:30:00"),
        ("12 mars 1941 à 8h30", "1941-03-12T08:30:00"),
        ("12 March 1941 8:30 UTC+2", "1941-03-12T08:30:00+02:00"),
        ("12 March 1941 8:30 CST", "1941-03-12T08:30:00"),
        ("1941年3月12日 下午2:30", "1941-03-12T14:30:00"),
        ("1941년 3월 12일 오후 2:30", "1941-03-12T14:30:00"),
        ("Wed Mar 12 08:30:05 +0100 1941", "1941-03-12T08:30:05+01:00"),
        ("1941-03-12 08:30 -0500", "1941-03-12T08:30:00-05:00"),
        ("12 March 1941 8:30 (UTC+02:00)", "1941-03-12T08:30:00+02:00"),
        ("12.03.1941, 14 Uhr MEZ", "1941-03-12T14:00:00+01:00"),
        ("12 mars 1941 à 14h", "1941-03-12T14:00:00"),
        ("Mar 12, 1941 2:30p", "1941-03-12T14:30:00"),
        ("12 March 1941 2:30-4:00 pm", "ambiguous time"),
        ("1941-03-12", "no time of day"),
        ("1941-03-12 25:00", "no time of day"),
    ],
)
def test_datetimes(text, expected):
    assert outcome(text, "datetime", None) == expected


@pytest.mark.parametrize(
    ("text", "value_type", "language", "expected"),
    [
        ("1 234,5", "decimal", "cs", "1234.5"),
        ("1\u00a0234,5 Kč", "decimal", "cs", "1234.5"),
        ("1,234.5", "decimal", "en", "1234.5"),
        ("1.234,50 €", "decimal", None, "1234.5"),
        ("1,234", "decimal", "en", "1234"),
        ("1,234", "decimal", "de", "1.234"),
        ("1,234", "decimal", None, "ambiguous number"),
        ("1.234", "decimal", "cs", "ambiguous number"),
        ("0,125", "decimal", None, "0.125"),
        ("4.4", "decimal", "cs", "4.4"),
        ("-$9.90", "decimal", "en", "-9.9"),
        ("−3", "decimal", None, "-3"),
        (".5", "decimal", None, "0.5"),
        ("1½", "decimal", None, "1.5"),
        ("1¼", "decimal", None, "1.25"),
        ("1.5e3", "decimal", None, "1500"),
        ("1.85 m", "decimal", "en", "1.85"),
        ("£5m", "decimal", "en", "5000000"),
        ("3 miliony", "decimal", None, "3000000"),
        ("1⅓", "decimal", None, "several numbers"),
        ("120 km²", "decimal", "en", "120"),
        ("$1.8 million", "decimal", "en", "1800000"),
        ("1.2M views", "integer", "en", "1200000"),
        ("300 K", "integer", "en", "ambiguous number"),
        ("1.2k", "integer", "en", "1200"),
        ("3 miliony", "integer", "cs", "3000000"),
        ("1,5 Mio.", "integer", "de", "1500000"),
        ("299,- Kč", "integer", "cs", "299"),
        ("1,234 votes", "integer", None, "1234"),
        ("12,34,567", "integer", "en-in", "1234567"),
        ("007", "integer", None, "7"),
        ("٤٢", "integer", "ar", "42"),
        ("1.5", "integer", "en", "not an integer"),
        ("1.250", "integer", "en", "not an integer"),
        ("1.2.3", "decimal", "en", "not a number"),
        ("7.5/10", "decimal", "en", "several numbers"),
        ("10–12", "integer", "en", "several numbers"),
        ("n/a", "integer", "en", "not an integer"),
        ("n/a", "year", "en", "not a year"),
        ("(1994–2022)", "year", None, "1994"),
        ("12.3.1941", "year", None, "1941"),
        ("868", "year", None, "0868"),
        ("1990s", "year", "en", "not a year"),
        ("1200 BC", "year", "en", "not a year"),
        ("123456", "year", None, "not a year"),
        ("Yes", "boolean", None, "true"),
        ("NE", "boolean", "cs", "false"),
        ("✔️", "boolean", None, "true"),
        ("https://schema.org/False", "boolean", None, "false"),
        ("maybe", "boolean", "en", "not a boolean"),
    ],
)
def test_numbers_years_and_booleans(text, value_type, language, expected):
    assert outcome(text, value_type, language) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("142 min", "2 h 22 min", "PT2H22M", "PT142M", "PT8520S", "P0DT2H22M0S", "2:22:00"),
        *("2h22", "2h 22m", "142'", "2 hrs., 22 mins.", "2 hours and 22 minutes", "142-minute"),
        *("2 hodiny 22 minut", "2 Std. 22 Min.", "2時間22分", "2:22 h", "USA, 2018, 142 min"),
    ],
)
def test_one_duration_has_one_form(text):
    assert outcome(text, "duration", None) == "PT2H22M"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5 hours", "PT1H30M"),
        ("1½ hours", "PT1H30M"),
        ("1 1/2 hours", "PT1H30M"),
        ("1/2 hour", "PT30M"),
        ("3:45 min", "PT3M45S"),
        ("1,500 minutes", "P1DT1H"),
        ("2 weeks", "P14D"),
        ("18 months", "P1Y6M"),
        ("0 min", "PT0S"),
        ("2 hours and a half", "PT2H30M"),
        ("2 and a half hours", "PT2H30M"),
        ("an hour and 30 minutes", "not a duration"),
        ("2:22", "ambiguous duration"),
        ("45–50 min", "several durations"),
        ("6 x 45 min", "several durations"),
        ("45 or 50 min", "several durations"),
        ("90 min (cut: 120 min)", "several durations"),
        ("142", "not a duration"),
        ("2 blorps 22 min", "several durations"),
        ("PT", "not a duration"),
    ],
)
def test_other_durations(text, expected):
    assert outcome(text, "duration", "en") == expected


@pytest.mark.parametrize(
    ("text", "value_type", "language", "expected"),
    [
        ("12 Μαρτίου 2020 2:30 μ.μ.", "datetime", "el", "2020-03-12T14:30:00"),
        ("12 مارس 2020 2:30 م", "datetime", "ar", "2020-03-12T14:30:00"),
        ("2020年3月12日 晚上8:30", "datetime", "zh", "2020-03-12T20:30:00"),
        ("12/03/2020 2:30 CH", "datetime", "vi", "2020-03-12T14:30:00"),
        ("12 Mart 2020 ÖS 2:30", "datetime", "tr", "2020-03-12T14:30:00"),
        ("1990er", "year", "de", "not a year"),
        ("1990年代", "year", "ja", "not a year"),
        ("1080p (2009)", "year", "en", "2009"),
        ("1200 p.n.e.", "year", "pl", "not a year"),
        ("พ.ศ. 2567", "year", "th", "2024"),
        ("12万人", "integer", "ja", "120000"),
        ("1.2만명", "integer", "ko", "12000"),
        ("3千万", "integer", "zh", "30000000"),
        ("3千米", "integer", "zh", "3"),
        ("2 mil millones", "integer", "es", "2000000000"),
        ("12 lakh", "integer", "en", "1200000"),
        ("1 hod. 30 min.", "duration", "cs", "PT1H30M"),
        ("1 hora y media", "duration", "es", "PT1H30M"),
        ("1時間半", "duration", "ja", "PT1H30M"),
        ("1小时30分", "duration", "zh", "PT1H30M"),
    ],
)
def test_words_that_change_a_value_are_not_passed_over(text, value_type, language, expected):
    assert outcome(text, value_type, language) == expected


PIECES = [*"0123456789 .,:/-+'eTPZhms½²٣", "1941", "12", "March", "min", " pm", "k", "9" * 30]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
    st.sampled_from([None, "cs", "x-y"]),
)
def test_any_text_is_refused_or_gives_a_valid_value_that_reads_as_itself(text, language):
    for value_type in VALUE_TYPES[2:]:
        try:
            literal = convert(text, value_type, language)
        except RefusedError:
            continue
        if len(literal.text) < 18:  # Oxigraph's numbers end about there.
            cast = f'ASK {{ FILTER(isLiteral(<{literal.datatype}>("{literal.text}"))) }}'
            assert pyoxigraph.Store().query(cast), literal
            assert convert(literal.text, value_type, "en") == literal
