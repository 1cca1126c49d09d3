module github.com/irrefute/irrefute

go 1.26
