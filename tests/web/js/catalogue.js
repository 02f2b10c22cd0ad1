// Stands in for Django's catalogue, in English. A test imports it if the code under test calls gettext.

globalThis.window = {
  django: {
    gettext: (message) => message,
    interpolate: (message, values) => message.replace(/%\((\w+)\)s/g, (match, name) => values[name]),
  },
};
