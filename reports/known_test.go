package reports

const oneIssue = ""
