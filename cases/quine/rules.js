export const sourceRules = {
  "the source is one line": ({ text }) => !/[\n\r]/.test(text),
};
