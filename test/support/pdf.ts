const SOFT_HYPHEN = '1 beginbfchar <7E> <00AD> endbfchar';

/** A one-page PDF that shows lines of ASCII text, with `~` for a printed soft hyphen. Each annotation is the inside of its dictionary. */
export function pdfSaying(text: string, { annotations = [] as string[], keywords = '' } = {}) {
  const stream = `BT /F1 12 Tf 72 720 Td (${text.replaceAll('\n', ') Tj 0 -14 Td (')}) Tj ET`;
  const placed = annotations.map((each) => `<< /Rect [0 0 9 9] ${each} >>`).join(' ');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> /Annots [${placed}] >>`,
    `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 7 0 R >>',
    `<< /Keywords (${keywords}) >>`,
    `<< /Length ${SOFT_HYPHEN.length} >>\nstream\n${SOFT_HYPHEN}\nendstream`,
  ];
  let pdf = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, at) => {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${at + 1} 0 obj\n${object}\nendobj\n`;
  });
  return `${pdf}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 6 0 R >>\nstartxref\n${pdf.length}\n%%EOF\n`;
}
