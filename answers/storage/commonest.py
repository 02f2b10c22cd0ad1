"""The commonest values of one field, counted in the index."""

from collections import Counter

from django.db.models import Count, QuerySet

from answers.models import IndexEntry


def commonest_terms(entries: QuerySet[IndexEntry], most: int | None) -> dict[str, int]:
    rows = entries.values_list("term").annotate(count=Count("*"))
    return dict(rows.order_by("-count", "term")[:most])


def commonest_as_typed(entries: QuerySet[IndexEntry], most: int | None) -> dict[str, int]:
    """For free text, where “Li” and “li” have one term and are counted apart."""
    rows = entries.values_list("term", "verbatim").annotate(count=Count("*"))
    return {typed or term: count for term, typed, count in rows.order_by("-count", "term")[:most]}


def commonest_of_all_typed(entries: QuerySet[IndexEntry], most: int) -> dict[str, int]:
    """The same for all of a field's entries. They are in the order of their terms, so this sorts none.

    A spelling is never commoner than its term, so only the commonest terms are split into theirs.
    """
    by_term, wanted = entries.values_list("term").annotate(count=Count("*")), 2 * most
    terms = dict(by_term.filter(count__gt=1).order_by("-count", "term")[:wanted])
    terms |= by_term.filter(count=1).order_by("term")[: wanted - len(terms)]
    typed = entries.filter(term__in=list(terms)).exclude(verbatim="").values_list("term", "verbatim")
    counts = Counter({(term, ""): count for term, count in terms.items()})
    for term, spelling, count in typed.annotate(count=Count("*")):
        counts[term, spelling] += count
        counts[term, ""] -= count
    best = sorted((-count, term, spelling) for (term, spelling), count in (+counts).items())[:most]
    if len(terms) == wanted and best[-1][:2] > max((-count, term) for term, count in terms.items()):
        return commonest_as_typed(entries, most)  # they split so finely that a term left out may be commoner
    return {spelling or term: -count for count, term, spelling in best}
