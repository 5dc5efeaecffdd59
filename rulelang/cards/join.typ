// Joins the PDFs 0.pdf, 1.pdf, ... into one. Their text stays text.

#let job = json(bytes(sys.inputs.job))
#set document(title: job.title, date: none)
#set page(width: auto, height: auto, margin: 0pt)

#for (part, pages) in job.parts.enumerate() {
  for number in range(1, pages + 1) {
    page({
      image("/" + str(part) + ".pdf", page: number)
      if job.record != none and part == 0 and number == 1 {
        place(pdf.attach("cards.json", bytes(job.record), mime-type: "application/json"))
      }
    })
  }
}
