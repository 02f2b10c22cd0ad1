"""Well-typed formulas, and whole forms of them, by chance."""

from random import Random

from forms_app.schema.values import Known
from tests.factories import field, options
from tests.forms_app.drafting import condition
from tests.web.form.logic.cases import FACTS, INPUTS

TEXTS = ["x", "y", "高一", "𠮷", " ", "0"]
DAYS = ["2027-03-01", "2027-02-28", "2028-02-29", "1969-12-31", "0099-01-01"]
CLOCKS = ["00:00", "09:30", "09:30:00", "09:30:01", "23:59:59"]
ORDERED = ("number", "date", "datetime", "time")
FIELD_TYPES = {
    "number": "number",
    "text": "textarea",
    "bool": "switch",
    "date": "date",
    "datetime": "datetime",
    "time": "time",
}
COLLECTIONS = ("many", "place", "grid", "items")


class Author(Random):
    """Writes one form. Each formula names only the fields that it has added before."""

    def __init__(self, seed):
        super().__init__(seed)
        self.keys = {kind: [] for kind in FIELD_TYPES}
        self.makers = {
            "many": lambda: self.sample("xyz", self.randint(1, 3)),
            "place": lambda: ["g1", self.choice(["c1", "c3"])],
            "grid": lambda: {row: self.choice("xy") for row in self.sample("rq", self.randint(1, 2))},
            "items": lambda: [{"price": self.value("number")} for _ in range(self.randint(1, 4))],
        }
        self.rows = {}

    def digits(self, most):
        """Runs of 9, 0 and 5 are where carries and halves go wrong."""
        alphabet = self.choice(["0123456789", "9", "09", "05", "49"])
        return "".join(self.choices(alphabet, k=self.choice([1, 1, 2, self.randint(1, most), most])))

    def value(self, kind):
        return {
            "number": lambda: (
                self.choice([1, -1]) * int(self.digits(15)) / 10 ** self.choice([0, 0, 1, 2, 6])
            ),
            "text": lambda: self.choice(TEXTS[:4]),
            "bool": lambda: self.random() < 0.5,
            "date": lambda: self.choice(DAYS),
            "datetime": lambda: f"{self.choice(DAYS)}T{self.choice(CLOCKS)}",
            "time": lambda: self.choice(CLOCKS),
        }[kind]()

    def numeral(self):
        digits = self.digits(27)
        point = self.randint(1, len(digits))
        return f"{digits[:point]}.{digits[point:]}".rstrip(".")

    def leaf(self, kind):
        literals = {
            "number": [self.numeral()],
            "text": [f'"{self.choice(TEXTS)}"', "{$grade}", "{$number}"],
            "bool": ["TRUE", "FALSE"],
            "date": ["TODAY()"],
        }
        named = [f"{{{key}}}" for key in self.keys[kind]]
        return self.choice(named if named and self.random() < 0.6 else literals.get(kind, named))

    def formula(self, kind, depth=3):
        if depth == 0 or self.random() < 0.1:
            return self.leaf(kind)

        def of(kind):
            return self.formula(kind, depth - 1)

        def several(kind, *lists):
            return ", ".join([of(kind) for _ in range(self.randint(1, 3))] + [*lists][: self.randint(0, 1)])

        def compared(kinds, signs):
            both = self.choice(kinds)
            # Joined, a choice is any text, and so may be compared with one that is no option.
            sides = [f'({of(both)} & "")' if both == "text" else of(both) for _ in range(2)]
            return f"({f' {self.choice(signs)} '.join(sides)})"

        def span(name, kinds):
            return f"{name}({', '.join(map(of, self.choice(kinds)))})"

        def small(low, high):
            return f"({self.randint(low, high)} + 0)"

        def any_kind():
            return of(self.choice(list(FIELD_TYPES)))

        shapes = {
            "number": [
                *[lambda: f"({of(kind)} {self.choice('+-*/')} {of(kind)} {self.choice('+-*/')} {of(kind)})"]
                * 8,
                lambda: f"({of(kind)} ^ {small(-1, 11)})",
                lambda: f"(-{of(kind)})",
                lambda: f"ROUND({of(kind)}, {small(-16, 16)})",
                lambda: f"ROUND({of(kind)})",
                lambda: f"{self.choice(['SUM', 'AVERAGE', 'MIN', 'MAX'])}({several(kind, '{items.price}')})",
                lambda: f"COUNT({any_kind()}, {{{self.choice(COLLECTIONS)}}})",
                lambda: span("DAYS", [("date", "date"), ("datetime", "date")]),
                lambda: span("HOURS", [("time", "time"), ("date", "datetime"), ("datetime", "datetime")]),
            ],
            "text": [lambda: f"({any_kind()} & {any_kind()})"],
            "bool": [
                lambda: compared(ORDERED, ["<", "<=", ">", ">="]),
                lambda: compared(list(FIELD_TYPES), ["=", "<>"]),
                lambda: f"{self.choice(['AND', 'OR'])}({several(kind)})",
                lambda: f"NOT({of(kind)})",
                lambda: f"FILLED({any_kind()})",
                lambda: f"HAS({{items.price}}, {of('number')})",
                lambda: self.choice(['HAS({many}, "x")', 'HAS({place}, "g1/c3")', 'HAS({grid}, "r/x")']),
            ],
        }.get(kind, [lambda: f"{self.choice(['MIN', 'MAX'])}({several(kind)})"])
        either = [
            lambda: f"IF({of('bool')}, {of(kind)}, {of(kind)})",
            lambda: f"IF({of('bool')}, {of(kind)})",
        ]
        text = self.choice([*shapes, *shapes, *either])()
        return text if len(text) < 900 else self.leaf(kind)

    def show_if(self):
        if self.random() < 0.7:
            return {"formula": self.formula("bool", 2)}
        kind = self.choice(ORDERED)
        return condition(self.choice(self.keys[kind]), self.choice(["ne", "gt", "lt"]), self.value(kind))

    def sometimes(self, name, make):
        return {name: make()} if self.random() < 0.25 else {}

    def question(self, key, kind):
        self.keys[kind].append(key)
        self.makers[key] = lambda: self.value(kind)
        return field(key, FIELD_TYPES[kind])

    def inputs(self):
        questions = [self.question(f"{kind}{n}", kind) for kind in FIELD_TYPES for n in range(2)]
        return [INPUTS[key] for key in COLLECTIONS] + questions

    def later_field(self, key):
        """A calculation, a read-only field, a choice with conditions or a plain question."""
        shown, role = self.sometimes("showIf", self.show_if), self.randrange(4)
        kind = self.choice(["number", "text", "bool"] if role == 0 else list(FIELD_TYPES))
        if role == 0:
            made = field(key, "computed", formula=self.formula(kind), decimals=self.randint(0, 6))
            self.keys[kind].append(key)
        elif role == 1:
            settings = {
                "prefill": self.formula(kind, 2),
                **self.sometimes("default", lambda: self.value(kind)),
            }
            made = self.question(key, kind) | settings | {"readOnly": True}
            self.rows[key] = self.makers[key]
        elif role == 2:
            offered = [option | {"showIf": self.show_if()} for option in options(*"xyz")]
            is_single = self.random() < 0.5
            made = field(key, "radio" if is_single else "multiselect", options=offered)
            self.makers[key] = (lambda: self.choice("xyz")) if is_single else self.makers["many"]
            self.keys["text"] += [key] * is_single
        else:
            made = self.question(key, kind)
        return made | shown | self.sometimes("check", lambda: {"formula": self.formula("bool", 2)})

    def form(self):
        groups = [{"key": "inputs", "fields": self.inputs()}]
        for group in "pqr":
            shown = self.sometimes("showIf", self.show_if)
            groups.append(
                {"key": group, **shown, "fields": [self.later_field(f"{group}{n}") for n in range(5)]}
            )
        return groups

    def values(self):
        return {key: make() for key, make in self.makers.items() if self.random() < 0.9}

    def known(self):
        facts = {name: fact for name, fact in FACTS.items() if name == "today" or self.random() < 0.8}
        return Known(facts, {key: make() for key, make in self.rows.items() if self.random() < 0.3})
