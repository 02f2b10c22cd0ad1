// Translations from Django's catalogue, which a page loads first: {% page_scripts %}.

/** gettext("Row %(number)s", { number: 3 }) */
export function gettext(message, values) {
  return filledIn(window.django.gettext(message), values);
}

export function pgettext(context, message, values) {
  return filledIn(window.django.pgettext(context, message), values);
}

/** The count is at hand as %(count)s. */
export function ngettext(singular, plural, count, values) {
  return filledIn(window.django.ngettext(singular, plural, count), { count, ...values });
}

function filledIn(message, values) {
  return values ? window.django.interpolate(message, values, true) : message;
}
