// Decimal arithmetic that agrees with Python's to the last digit. Older web views have no BigInt.

const PRECISION = 28;
/** A step's result is empty from 1e100 on, and zero below 1e-100. */
const LARGEST_POWER = 100;

// Whole numbers are arrays of digits, the lowest first, with no zero at the high end.

function trimmed(digits) {
  while (digits[digits.length - 1] === 0) digits.pop();
  return digits;
}

/** Makes digits of columns that may hold any whole number, as long as their total is not negative. */
function carried(columns) {
  const digits = [];
  for (let index = 0, carry = 0; index < columns.length || carry > 0; index += 1) {
    const sum = (columns[index] || 0) + carry;
    carry = Math.floor(sum / 10);
    digits.push(sum - carry * 10);
  }
  return trimmed(digits);
}

function order(one, other) {
  if (one.length !== other.length) return one.length - other.length;
  let index = one.length - 1;
  while (index > 0 && one[index] === other[index]) index -= 1;
  return index < 0 ? 0 : one[index] - other[index];
}

/** `larger` plus `sign` times `smaller`. */
const added = (larger, smaller, sign) => carried(larger.map((digit, index) => digit + sign * (smaller[index] || 0)));
const zeros = (count) => new Array(count).fill(0);

/** `sign` × `digits` × 10 ^ `exponent`. An operation whose result is empty gives null. */
export class Decimal {
  constructor(sign, digits, exponent) {
    const lowest = digits.findIndex(Boolean);
    Object.assign(this, lowest < 0 ? { sign: 0, digits: [], exponent: 0 } : { sign, digits: digits.slice(lowest), exponent: exponent + lowest });
  }

  /** From a numeral, or from a number as it is printed. */
  static of(given) {
    if (given instanceof Decimal) return given;
    const [, minus, whole, fraction, power = 0] = /^(-?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(given);
    return new Decimal(minus ? -1 : 1, trimmed(Array.from(whole + fraction, Number).reverse()), power - fraction.length);
  }

  /** The count of digits before the point; it is negative if zeros follow the point. */
  get size() {
    return this.digits.length + this.exponent;
  }

  negated() {
    return new Decimal(-this.sign, this.digits, this.exponent);
  }

  /** Halves go away from zero. */
  round(places) {
    const dropped = -places - this.exponent;
    if (dropped <= 0) return this;
    const [lowest = 0, ...others] = this.digits.slice(dropped);
    return new Decimal(this.sign, carried([lowest + (this.digits[dropped - 1] >= 5), ...others]), -places);
  }

  bounded() {
    if (this.size > LARGEST_POWER) return null;
    return this.size > -LARGEST_POWER ? this : Decimal.of(0);
  }

  /** As the result of one step of a formula. */
  limited() {
    return this.round(PRECISION - this.size).bounded();
  }

  exactlyPlus(other) {
    if (!this.sign || !other.sign) return this.sign ? this : other;
    const exponent = Math.min(this.exponent, other.exponent);
    const [mine, theirs] = [this, other].map((one) => zeros(one.exponent - exponent).concat(one.digits));
    const agreement = this.sign * other.sign;
    if (order(mine, theirs) < 0) return new Decimal(other.sign, added(theirs, mine, agreement), exponent);
    return new Decimal(this.sign, added(mine, theirs, agreement), exponent);
  }

  compare(other) {
    return this.exactlyPlus(Decimal.of(other).negated()).sign;
  }

  plus(other) {
    return this.exactlyPlus(other).limited();
  }

  times(other) {
    const columns = zeros(this.digits.length + other.digits.length);
    this.digits.forEach((mine, low) => other.digits.forEach((theirs, high) => (columns[low + high] += mine * theirs)));
    return new Decimal(this.sign * other.sign, carried(columns), this.exponent + other.exponent).limited();
  }

  /** Long division, to one digit more than is kept: rounding looks no further. */
  dividedBy(other) {
    if (!other.sign) return null;
    const shift = Math.max(0, PRECISION + 1 + other.digits.length - this.digits.length);
    const dividend = zeros(shift).concat(this.digits);
    const quotient = zeros(dividend.length);
    let rest = [];
    for (let index = dividend.length - 1; index >= 0; index -= 1) {
      rest = trimmed([dividend[index], ...rest]);
      for (; order(rest, other.digits) >= 0; quotient[index] += 1) rest = added(rest, other.digits, -1);
    }
    return new Decimal(this.sign * other.sign, trimmed(quotient), this.exponent - other.exponent - shift).limited();
  }

  /** As a number, if it is whole and within these bounds. */
  wholeBetween(least, most) {
    return this.exponent >= 0 && this.compare(least) >= 0 && this.compare(most) <= 0 ? Number(this) : null;
  }

  /** With no exponent, and no zeros at the end of a fraction. */
  toString() {
    const places = Math.max(0, -this.exponent);
    const numeral = zeros(this.exponent + places).concat(this.digits).reverse().join("").padStart(places + 1, "0");
    return (this.sign < 0 ? "-" : "") + (places ? `${numeral.slice(0, -places)}.${numeral.slice(-places)}` : numeral);
  }
}
