const ISO_STYLE =
  /^(?:(\d{4,})-(\d\d)-(\d\d))? ?(?:(\d\d):(\d\d):(\d\d)(\.\d+)?)?(?:([+-])(\d\d)(?::(\d\d))?(?::(\d\d))?)?( BC)?$/;
/** By far the commonest form, which needs only its `T`. */
const PLAIN_TIMESTAMP = /^\d{4}-\d\d-\d\d [\d:.]+$/;
/** The calendar repeats after this many years, which lets Date handle a year beyond its range. */
const CYCLE = 400;
const CYCLE_START = 2000;

/** ISO 8601 writes a year outside 0001 to 9999 with a sign, and counts 1 BC as year 0. */
function formatYear(year: number): string {
  if (year >= 1 && year <= 9999) return String(year).padStart(4, '0');
  return (year < 0 ? '-' : '+') + String(Math.abs(year)).padStart(6, '0');
}

/** PostgreSQL's ISO style as ISO 8601. A timestamp with an offset is moved to UTC; `infinity` stays as it is. */
export function decodeTemporal(text: string): string {
  if (PLAIN_TIMESTAMP.test(text)) return text.replace(' ', 'T');
  const [
    whole,
    digits,
    month,
    day,
    hour,
    minute,
    second,
    fraction = '',
    sign,
    zoneHour,
    zoneMinute = '00',
    zoneSecond = '00',
    bc,
  ] = ISO_STYLE.exec(text) ?? [];
  if (!whole) return text;
  const clock = `${hour}:${minute}:${second}${fraction}`;
  if (!digits) return sign ? `${clock}${sign}${zoneHour}:${zoneMinute}` : clock;
  const year = bc ? 1 - Number(digits) : Number(digits);
  if (!sign) return `${formatYear(year)}-${month}-${day}${hour ? `T${clock}` : ''}`;
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHour) * 3600 + Number(zoneMinute) * 60 + Number(zoneSecond));
  const standIn = CYCLE_START + (year % CYCLE);
  const utc = new Date(
    Date.UTC(standIn, Number(month) - 1, Number(day), Number(hour), Number(minute), Number(second) - offset),
  );
  return `${formatYear(year + utc.getUTCFullYear() - standIn)}${utc.toISOString().slice(4, 19)}${fraction}Z`;
}
