// Passages that a licence's publisher recommends, but that the SPDX list's text lacks. A "|" separates two passages,
// and a licence file may contain any of them. See https://creativecommons.org/licenses/by/4.0/deed.en,
// https://www.gnu.org/licenses/gpl-howto.html and https://openfontlicense.org.
const NOTICES: readonly [ids: RegExp, passages: string][] = [
  [
    /./,
    `all rights reserved | all right reserved | end of terms and conditions | open source | free software
    | thanks to | special thanks to | many thanks to | for the list of | for a list of | and other | contributors to | license for
    | for details | for more details | for more information | for the full text | for the full license
    | for full terms | for complete terms | for the complete terms | for full details
    | is available | available at | can be found | may be found | at your option | license terms | under the terms of the | and/or
    | except where a file states otherwise | unless a file says otherwise | unless otherwise noted
    | except where otherwise noted`,
  ],
  [/^MIT$/, 'Expat | X11 License'],
  [/^BSD-/, 'new BSD | modified BSD | software license agreement'],
  [
    /^OFL/,
    `with Reserved Font Name | with Reserved Font Names | with no Reserved Font Name
    | This license is copied below, and is also available with a FAQ at | available with a FAQ at
    | distributed on an "as is" basis, without warranties or conditions of any kind, either express or implied
    | for the specific language, permissions and limitations governing your use of this Font Software`,
  ],
  [
    /GPL/,
    `is free software: you can redistribute it and/or modify it under the terms of the
    | as published by the Free Software Foundation | either version | or (at your option) any later version
    | is distributed in the hope that it will be useful, but without any warranty; without even the implied warranty of
      merchantability or fitness for a particular purpose
    | But first, please read | licenses/why-not-lgpl.html
    | one line to give the program's name and a brief idea of what it does
    | one line to give the library's name and a brief idea of what it does
    | You should have received a copy of the | along with this | If not, see
    | if not, write to the Free Software Foundation, Inc.
    | 51 Franklin Street, Fifth Floor, Boston, MA 02110-1301 USA | 59 Temple Place, Suite 330, Boston, MA 02111-1307 USA`,
  ],
  [
    /^GPL-[12]/,
    `This General Public License does not permit incorporating your program into proprietary programs
    | If your program is a subroutine library, you may consider it more useful to permit linking proprietary applications
      with the library
    | If this is what you want to do, use the GNU Lesser General Public License instead of this License
    | If this is what you want to do, use the GNU Library General Public License instead of this License`,
  ],
  [
    /^CC/,
    `Creative Commons | legal code | human-readable summary | deed | (and not a substitute for) the license
    | To view a copy of this license, visit | You should have received a copy of the license along with this work. If not, see
    | or send a letter to Creative Commons, PO Box 1866, Mountain View, CA 94042, USA
    | More considerations for licensors: wiki.creativecommons.org/Considerations_for_licensors
    | More considerations for the public: wiki.creativecommons.org/Considerations_for_licensees
    | The text of the Creative Commons public licenses is dedicated to the public domain under the CC0 Public Domain
      Dedication`,
  ],
  [
    /^CC-BY/,
    `You are free to | Share: copy and redistribute the material | in any medium or format | Under the following terms
    | The licensor cannot revoke these freedoms as long as you follow the license terms
    | You must give appropriate credit | provide a link to the license | and indicate if changes were made
    | You may do so in any reasonable manner, but not in any way that suggests the licensor endorses you or your use
    | No additional restrictions
    | You may not apply legal terms or technological measures that legally restrict others from doing anything the
      license permits
    | Notices | You do not have to comply with the license for elements of the material in the public domain or where your
      use is permitted by an applicable exception or limitation
    | No warranties are given | The license may not give you all of the permissions necessary for your intended use
    | For example, other rights such as publicity, privacy, or moral rights may limit how you use the material`,
  ],
  [/^CC-BY(?!.*-ND)/, 'Adapt: remix, transform, and build upon the material'],
  [/^CC-BY(?!-NC)/, 'for any purpose | even commercially'],
  [/^CC-BY-NC/, 'You may not use the material for commercial purposes'],
  [/^CC-BY.*-ND/, 'If you remix, transform, or build upon the material, you may not distribute the modified material'],
  [
    /^CC-BY.*-SA/,
    `If you remix, transform, or build upon the material, you must distribute your contributions under the same license
    | under the same license as the original`,
  ],
  [
    /^CC0/,
    `To the extent possible under law | has waived all copyright and related or neighboring rights to this work
    | The person who associated a work with this deed has dedicated the work to the public domain by waiving all of his or
      her rights to the work worldwide under copyright law, including all related and neighboring rights, to the extent
      allowed by law
    | You can copy, modify, distribute and perform the work, even for commercial purposes, all without asking permission
    | public domain dedication`,
  ],
];

/** The passages that may appear beside a licence without adding a term to it. */
export function noticesOf(id: string): string[] {
  return NOTICES.flatMap(([ids, passages]) => (ids.test(id) ? passages.split('|') : []));
}

/**
 * Small changes of wording that are common and still count as the same licence. Each row has a pattern for the ids, and
 * then `word before: listed words > found words`.
 */
const VARIANTS: readonly [RegExp, string][] = [
  [/^ISC$|^0BSD$/, 'and: or > '],
  [/^MIT$/, 'notice:  > including the next paragraph'],
  [/^MIT$/, 'otherwise: arising from > '],
  [/^MIT-0$/, 'so:  > subject to the following conditions'],
  [/^Apache-2/, 'to:  > the'],
  [/^Apache-2/, 'by:  > the'],
  [/^Apache-2/, 'excluding: those > any'],
  [/^Apache-2/, 'additional: liability > support'],
  [/^Apache-2/, 'work: an example is provided in the appendix below > '],
  [/^BSD-2-Clause$/, 'this: software > '],
  [/^BSD-/, 'use:  > of this software'],
  [/^CC0/, '4: a > i'],
  [/^GPL-2/, 'follow:  > gnu general public license'],
  [/./, 'copyright: c > ©'],
  [/./, 'copyright: © > c'],
];

export function variantsOf(id: string): string[] {
  return VARIANTS.flatMap(([ids, variant]) => (ids.test(id) ? variant : []));
}
