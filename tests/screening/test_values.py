import pytest

from governance.screening.values import values


def value(written):
    (found,) = values(f"It is {written}.")
    return found


@pytest.mark.parametrize(
    ("one", "same", "other"),
    [
        ("two weeks", "14 days", "15 days"),
        ("an hour and a half", "90 minutes", "half an hour"),
        ("3 months", "90 days", "100 days"),
        ("net 30", "30 days", "net 60"),
        ("twice a year", "every six months", "quarterly"),
        ("$1.2M", "1,200,000 dollars", "USD 1.3 million"),
        ("4.250,50 €", "EUR 4,250.50", "4 250 euros"),
        ("1h30", "1 hour and 30 minutes", "1 hour"),
        ("500 mcg", "0.5 mg", "0.5 g"),
        ("3 ft", "36 inches", "1 metre"),
        ("-18 °C", "-18 degrees", "18°C"),
        ("Thu", "Thursday", "Tues"),
        ("45p", "£0.45", "£45"),
        ("three quarters", "9 months", "one year"),
        ("a fifth", "20 percent", "25 basis points"),
        ("2 TB", "2,000 GB", "2 GB"),
        ("1.5 km", "1,500 metres", "1.5 miles"),
        ("two hundred and five", "205", "-205"),
        ("2:30 pm", "14:30", "2:30 am"),
        ("noon", "12 pm", "midnight"),
        ("2027-03-31", "March 31st", "31/03/2028"),
        ("Q2 2027", "the second quarter of 2027", "Q3 2027"),
        ("v1.2.3", "1.2.3", "1.2.4"),
    ],
)
def test_one_value_in_two_spellings(one, same, other):
    assert value(one).equals(value(same))
    assert value(one).is_comparable(value(other))
    assert not value(one).equals(value(other))


@pytest.mark.parametrize(("one", "other"), [("$5", "€5"), ("5 days", "5 kg"), ("03/04/2027", "3 April 2027")])
def test_values_that_cannot_be_compared(one, other):
    assert not value(one).is_comparable(value(other))


@pytest.mark.parametrize(
    "text", ["See INC-2041.", "https://example.com/2027/10", "You may march.", "No one came."]
)
def test_what_only_looks_like_a_value(text):
    assert list(values(text)) == []
