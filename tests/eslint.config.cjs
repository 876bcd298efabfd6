// ESLint's rules for the pages, and for the scripts that tests run in them.

const {configs} = require('@eslint/js');

module.exports = [
  configs.recommended,
  {
    rules: {
      'no-undef': 'off',  // tsc checks names, and knows the browser's.
      'eqeqeq': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-eval': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(
            (property) => ({property, message: 'Build elements with h(), so that text stays text.'})),
      ],
    },
  },
];
