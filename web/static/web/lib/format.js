/** A time of the API as the school's clock shows it, whatever zone the device is set to. */
export function formatTime(iso) {
  return iso.slice(0, 16).replace("T", " ");
}

export function formatSize(bytes) {
  const [size, unit] = bytes < 1024 ** 2 ? [bytes / 1024, "KB"] : [bytes / 1024 ** 2, "MB"];
  return `${Math.ceil(size * 10) / 10} ${unit}`;
}
